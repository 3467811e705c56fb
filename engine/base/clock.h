#pragma once

#include "os/machine.h"
