/* A model as one run of bytes, for the way from the child process to Carom. */
#pragma once

#include "import/model.h"

bool model_serialize(const Model *model, Bytes *bytes, Error *error);

/* Adds to a model that is new. It trusts nothing: the child may have corrupted its own memory. */
bool model_deserialize(Slice bytes, Model *model, Error *error);
