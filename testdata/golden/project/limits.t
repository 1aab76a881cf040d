The manual lists every limit, and no other.

  $ cd "$TESTDATA/.."
  $ diff <(grep -oP '^ *(#define )?LIMIT_\K\w+' base/limits.h | sort) \
  >   <(awk -F'|' '{ print $4 }' docs/limits.md | grep -oP '`\K(?!LIMIT_)[A-Z_]+(?=`)' | sort)
