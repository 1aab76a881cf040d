// Some archivers refuse a library with no symbol.
extern const char tfprep_needs_no_runtime;
const char tfprep_needs_no_runtime = 0;
