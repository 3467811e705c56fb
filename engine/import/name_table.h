/* Former names, until the last reader has moved to base/table.h. */
#pragma once

#include "base/table.h"
#include "import/bytes.h"

#define NameTable HashTable
#define name_table_number table_number_of_name
#define name_table_find table_find_name
#define name_table_free table_free
