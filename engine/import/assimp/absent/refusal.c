/* Built in place of present/ where Assimp is not installed, or is turned off. */
#include "import/assimp/dialect.h"

bool read_with_assimp(const Dialect *dialect, Source *source, Model *model, Error *error) {
    (void)dialect, (void)source, (void)model;
    return fail(error, "this format needs Assimp, and Carom was built without it: install "
                       "libassimp-dev ('make deps' does) and build again");
}
