/* A model as one run of bytes, for the way from the child process to Carom. */
#pragma once

#include "import/model.h"

bool model_pack(const Model *model, Bytes *parcel, Error *error);

/* Adds to a model that is new. It trusts nothing: the child may have corrupted its own memory. */
bool model_unpack(Span parcel, Model *model, Error *error);
