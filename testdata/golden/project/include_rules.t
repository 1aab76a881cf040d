The folders keep to the include rules.

  $ "$TESTDATA/../tests/include_rules" "$TESTDATA/.."

The check finds each way to break them.

  $ mkdir -p base graph hlo/ir cli aot/runtime tf2xla/rule
  $ printf '#include %s\n' '<stdio.h>' '"base/span.h"' '"proto/wire.h"' > base/a.c
  $ printf '#include %s\n' '"proto/wire.h"' '<hlo/ir/shape.h>' '"base/../cli/main.h"' > graph/b.h
  $ printf '#include %s\n' '"shape.h"' '"graph/graph.h"' > hlo/ir/c.c
  $ printf '#include %s\n' '"tf2xla/config.h"' '<sys/stat.h>' '"hlo/eval/eval.h"' > cli/d.c
  $ printf '#include %s\n' '<math.h>' '"base/span.h"' '"aot/runtime/f.h"' > aot/runtime/e.h
  $ printf '#include %s\n' '"tf2xla/model.h"' '"tf2xla/ops/nn/window.h"' > tf2xla/rule/g.c
  $ "$TESTDATA/../tests/include_rules" .
  aot/runtime/e.h:2: aot/runtime/ may not include base/span.h
  base/a.c:3: base/ may not include proto/wire.h
  cli/d.c:3: cli/ may not include hlo/eval/eval.h
  graph/b.h:2: graph/ may not include hlo/ir/shape.h
  graph/b.h:3: graph/ may not include base/../cli/main.h
  hlo/ir/c.c:1: hlo/ir/ may not include shape.h
  hlo/ir/c.c:2: hlo/ir/ may not include graph/graph.h
  tf2xla/rule/g.c:2: tf2xla/rule/ may not include tf2xla/ops/nn/window.h
  [1]
