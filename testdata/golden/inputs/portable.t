  $ . "$TESTDATA/golden/inputs/helpers.sh"
  $ check() { eval "$1" < config.pbtxt > c.pbtxt; tfprep validate c.pbtxt; }

A Config may go on to tfcompile, so `validate` warns of what TensorFlow would refuse, and succeeds.

  $ check "before '\xef\xbb\xbf'"
  c.pbtxt: warning: TensorFlow would refuse this file: it starts with a byte-order mark
  $ check 'utf16 LE'
  c.pbtxt: warning: TensorFlow would refuse this file: it is in UTF-16
  $ check gzip
  c.pbtxt: warning: TensorFlow would refuse this file: it is compressed with gzip
  $ check "after '\0'"
  c.pbtxt: warning: TensorFlow would refuse this file: it ends in a NUL or a Ctrl-Z
  $ check fence
  c.pbtxt: warning: TensorFlow would refuse this file: it is inside a Markdown fence
  $ check logged
  c.pbtxt: warning: TensorFlow would refuse this file: its lines have a logger's prefixes
  $ check "before 'goo.gle/debugproto\n'"
  c.pbtxt: warning: TensorFlow would refuse this file: it starts with protobuf's marker for debug text
  $ check "before '# a note\n' | tr '\n' '\r'"
  c.pbtxt: warning: TensorFlow would misread this file: to it, a lone CR does not end a comment
  $ check "before '// one\n// two\n'"
  c.pbtxt:1:1: warning: TensorFlow would refuse this file: its comments start with #, not //
      1 | // one
        | ^
  $ check "sed '2s/ /\xc2\xa0/g'"
  c.pbtxt:2:6: warning: TensorFlow would refuse this file: this space is not an ASCII one
      2 | fetch\xc2\xa0{\xc2\xa0id\xc2\xa0{\xc2\xa0node_name:\xc2\xa0"dense/Softmax"\xc2\xa0}\xc2\xa0} (esc)
        |      ^
  $ check "sed '1s/id/type: dt_float id/'"
  c.pbtxt:1:14: warning: TensorFlow would refuse this file: this name is in the wrong case
      1 | feed { type: dt_float id { node_name: "x" } shape { dim { size: 2 } dim {
        |              ^

TensorFlow takes these.

  $ check crlf; check "tr '\n' '\r'"; check 'head -c -1'

It takes the form from the suffix, which a pipe does not have.

  $ cp config.pbtxt text.pb; cp graph.pb binary.pbtxt
  $ tfprep validate text.pb --graph binary.pbtxt
  text.pb: warning: TensorFlow would refuse this file: it is text, and its name does not end in .pbtxt
  binary.pbtxt: warning: TensorFlow would refuse this file: it is binary, and its name ends in .pbtxt
  $ tfprep validate <(cat config.pbtxt) --graph - < graph.pbtxt

The graph is judged too, once.

  $ gzip -k graph.pb; tfprep validate config.pb --graph graph.pb.gz
  graph.pb.gz: warning: TensorFlow would refuse this file: it is compressed with gzip
  $ echo 'feed { id { node_name: "x" } shape { dim { size: 1 } dim { size: 2 } } } fetch { id { node_name: "x" } }' > x.pbtxt
  $ tfprep validate x.pbtxt --graph checkpoint/model.meta
  checkpoint/model.meta: warning: TensorFlow would refuse this file: it is a MetaGraphDef, not a GraphDef
