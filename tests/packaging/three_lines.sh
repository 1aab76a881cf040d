# shellcheck shell=bash
# three_lines FOLDER LINE... makes a project that gets tfprep by these lines, and runs a SavedModel.
three_lines() {
  mkdir "$1"
  cp -r "$TESTDATA/saved/session" "$1/model"
  chmod -R u+w "$1"
  printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(app C)' "${@:2}" \
    'tfprep_add_library(model SAVED_MODEL model BATCH_SIZES 1 8)' \
    'add_executable(app main.c)' \
    'target_link_libraries(app model)' > "$1/CMakeLists.txt"
  cat > "$1/main.c" <<'END'
#include <stdio.h>
#include "model.h"
int main(void) {
  static char workspace[MODEL_WORKSPACE_BYTES];
  float x[] = {1, 2, 1, 0}, y[8];
  model_run_batch(workspace, 2, x, y);
  for (int i = 0; i < 8; i++) printf("%g%c", y[i], i % 4 == 3 ? '\n' : ' ');
  return 0;
}
END
}
