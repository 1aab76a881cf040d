A text past 1 MiB is read in two halves. What is said of it is the same in either half.

  $ . "$TESTDATA/golden/inputs/helpers.sh"
  $ seq 16000 | sed 's/.*/node {\n  name: "n&"\n  op: "NoOp"\n  attr { key: "T" value { type: DT_FLOAT } }\n}/' > long.pbtxt
  $ echo 'fetch { id { node_name: "n1" } }' > n1.pbtxt
  $ tfprep convert long.pbtxt -o long.pb; test "$(wc -c < long.pbtxt)" -gt 1048576

Each edit is made to an early node, and then to a late one.

  $ in_halves() {
  >   for lines in 1001,1005 79001,79005; do
  >     sed "$lines{$1}" long.pbtxt > edited.pbtxt
  >     tfprep convert edited.pbtxt "${@:2}" -o edited.pb 2> /dev/null && cmp -s edited.pb long.pb && echo same
  >     tfprep validate n1.pbtxt --graph edited.pbtxt "${@:2}" 2>&1 | grep -m1 '^edited'
  >   done; }
  $ in_halves 's,$, // a note,'
  same
  edited.pbtxt:1001:8: warning: TensorFlow would refuse this file: its comments start with #, not //
  same
  edited.pbtxt:79001:8: warning: TensorFlow would refuse this file: its comments start with #, not //
  $ in_halves 's/ {/\xc2\xa0{/'
  same
  edited.pbtxt:1001:5: warning: TensorFlow would refuse this file: this space is not an ASCII one
  same
  edited.pbtxt:79001:5: warning: TensorFlow would refuse this file: this space is not an ASCII one
  $ in_halves 's/DT_FLOAT/dt_float/'
  same
  edited.pbtxt:1004:33: warning: TensorFlow would refuse this file: this name is in the wrong case
  same
  edited.pbtxt:79004:33: warning: TensorFlow would refuse this file: this name is in the wrong case
  $ in_halves 's/op:/fresh: 1 &/' --ignore-unknown-fields
  same
  edited.pbtxt:1003:3: warning: skipped 1 unknown field, starting with "fresh"
  same
  edited.pbtxt:79003:3: warning: skipped 1 unknown field, starting with "fresh"
  $ in_halves 's/op:/fresh: 1 &/'
  edited.pbtxt:1003:3: error: NodeDef has no field "fresh"
  edited.pbtxt:79003:3: error: NodeDef has no field "fresh"
  $ in_halves 's/DT_FLOAT/DT_FLAOT/'
  edited.pbtxt:1004:33: error: no DataType is named "DT_FLAOT"
  edited.pbtxt:79004:33: error: no DataType is named "DT_FLAOT"
  $ in_halves 's/"NoOp"/“NoOp”/'
  edited.pbtxt:1003:7: error: expected a string in quotes for "op", found "\xe2\x80\x9c" (esc)
  edited.pbtxt:79003:7: error: expected a string in quotes for "op", found "\xe2\x80\x9c" (esc)
  $ in_halves 's/"n[0-9]*"/"n7"/'
  edited.pbtxt:1002:9: error: two nodes are named "n7"
  edited.pbtxt:79002:9: error: two nodes are named "n7"

However the whole was saved, it reads the same.

  $ for filter in "before '\xef\xbb\xbf'" "tr '\n' '\r'" "after '\0'" 'logged | fence' 'crlf | utf16 LE | gzip'; do
  >   eval "$filter" < long.pbtxt | tfprep convert -o saved.pb && cmp saved.pb long.pb && echo same
  > done | uniq -c
        5 same
