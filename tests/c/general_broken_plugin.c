/* A shared library with a table that is too short, or with no entry point under -DENTRY=other. */
#include "kdpp.h"

#ifndef ENTRY
#define ENTRY kdpp_plugin_v1
#endif

const kdpp_plugin *ENTRY(void) {
  static const kdpp_plugin plugin = {.size = 2 * sizeof(size_t), .name = "test.short"};
  return &plugin;
}
