  $ cp "$TESTDATA"/demo/*.pbtxt .

A depfile lists each file that is read, once, with Make's escapes.

  $ cp graph.pbtxt 'a $b#c.pbtxt'
  $ tfprep lower 'a $b#c.pbtxt' -c config.pbtxt --config-out fitted.pbtxt -o 'my model.pb' --depfile d; cat d
  my\ model.pb: config.pbtxt a\ $$b\#c.pbtxt
  $ cp -r "$TESTDATA/saved/session" saved
  $ tfprep freeze saved --batch 1 -o frozen.pb --depfile d --depfile-target stamp; tr ' ' '\n' < d | sort
  saved/saved_model.pb
  saved/variables/variables.data-00000-of-00002
  saved/variables/variables.data-00001-of-00002
  saved/variables/variables.index
  stamp:
  $ tfprep compile graph.pbtxt -c config.pbtxt -o code --signature-out code.json --depfile d; cat d
  code.c: config.pbtxt graph.pbtxt
  $ tfprep validate --graph graph.pbtxt --depfile d --depfile-phony < config.pbtxt; cat d
  d: graph.pbtxt
  graph.pbtxt:
  $ tfprep lower graph.pbtxt --fetch nothing -o m.pb --depfile failed.d 2> /dev/null; test -e failed.d
  [1]
  $ tfprep validate config.pbtxt --depfile-phony
  tfprep: error: --depfile-target and --depfile-phony need --depfile
    hint: see tfprep validate --help
  [2]

--if-changed keeps a file that would come out the same, and only such a file.

  $ lower() { tfprep lower "$1" -c config.pbtxt -o m.pb --signature-out m.json --if-changed; }
  $ lower graph.pbtxt; touch -d 2001-01-01 m.pb m.json
  $ sed s/SquaredDifference/Sub/ graph.pbtxt > loss.pbtxt; lower loss.pbtxt
  $ find m.* -newermt 2002-01-01
  $ sed s/0.75/0.85/ graph.pbtxt > weight.pbtxt; lower weight.pbtxt
  $ find m.* -newermt 2002-01-01
  m.pb
  $ tfprep lower weight.pbtxt -c config.pbtxt | cmp - m.pb

Argument files are split as a shell splits words, and may name others.

  $ printf '%s\n' '# a comment' "lower 'a \$b#c.pbtxt' \\" '@"more args"' > args
  $ printf '%s\n' '-c config.pbtxt' '-o from\ file.pb' > 'more args'
  $ tfprep @args --depfile d; cmp 'from file.pb' 'my model.pb'; cat d
  from\ file.pb: args more\ args config.pbtxt a\ $$b\#c.pbtxt
  $ mkdir go; cp graph.pbtxt go/graph
  $ printf '%s\r\n' 'go/graph \' '-c con\' 'fig.pbtxt' > args; tfprep lower @args | cmp - <(tfprep lower graph.pbtxt -c config.pbtxt)
  $ { printf '\357\273\277'; echo config.pbtxt; } > args; tfprep validate @args
  $ iconv -f UTF-8 -t UTF-16LE args > wide; tfprep validate @wide
  $ echo @loop > loop; tfprep @loop
  tfprep: error: more than 1000 argument files are read: does "loop" name itself?
  [2]
  $ echo "'open" > args; tfprep lower @args
  tfprep: error: a quote is left open in the argument file "args"
  [2]
  $ tfprep lower @absent
  absent: error: cannot read it: No such file or directory
  [3]
  $ cp config.pbtxt @config; tfprep validate -- @config
  @config: warning: TensorFlow would refuse this file: it is text, and its name does not end in .pbtxt

Diagnostics in JSON: in text, in binary, and of a command line that does not parse.

  $ sed s/Softmax/Softmx/ config.pbtxt > bad.pbtxt; tfprep lower graph.pbtxt -c bad.pbtxt --diagnostics json
  {"severity": "error", "file": "bad.pbtxt", "line": 2, "column": 25, "offset": 97, "message": "no node is named \"dense/Softmx\"", "hints": ["did you mean \"dense/Softmax\"?"]}
  [1]
  $ printf '\n\x02\n\x05' | tfprep convert --format pb --diagnostics=json
  {"severity": "error", "file": "<stdin>", "offset": 2, "field": "node[0]*", "message": "*", "hints": [*]} (glob)
  [1]
  $ tfprep prun --diagnostics json
  {"severity": "error", "message": "there is no command \"prun\"", "hints": ["did you mean \"prune\"?"]}
  [2]
