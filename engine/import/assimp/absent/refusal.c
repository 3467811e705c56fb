/* Built in place of present/ where Assimp is not installed, or is turned off. */
#include "import/assimp/dialect.h"
#include "os/program.h"

bool read_with_assimp(const Dialect *dialect, Source *source, Model *model, Error *error) {
    (void)dialect, (void)source, (void)model;
    return fail(error, "this format needs Assimp, and Carom was built without it: %s",
                IS_WINDOWS ? "export the map as .glb or .obj instead"
                           : "install libassimp-dev ('make deps' does) and build again");
}
