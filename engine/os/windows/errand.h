#pragma once

/* If this process was started for an errand, runs that and never returns. */
void serve_errand(char **words);
