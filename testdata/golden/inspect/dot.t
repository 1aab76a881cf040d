  $ . "$TESTDATA/golden/graphs.sh"

Feeds, fetches, pruned nodes and folded scopes are told apart.

  $ tfprep dot graph.pbtxt -c config.pbtxt --depth 1
  digraph {
    graph [fontname=Helvetica ranksep=0.3];
    node [fontname=Helvetica fontsize=11 shape=box style=filled fillcolor=white];
    n0 [label="x\nPlaceholder" shape=invhouse color=darkgreen penwidth=2];
    n1 [label="dense/\n5 nodes" shape=folder];
    n2 [label="dense/Softmax\nSoftmax" shape=house color=blue penwidth=2];
    n3 [label="labels\nPlaceholder" style="filled,dashed" color=gray fontcolor=gray];
    n4 [label="loss\nSquaredDifference" style="filled,dashed" color=gray fontcolor=gray];
    n0 -> n1;
    n1 -> n2;
    n2 -> n4 [color=gray];
    n3 -> n4 [color=gray];
  }

Cores, control edges, and the neighbourhood of one node.

  $ { node a Neg 1; node b Neg 2 ^a; node c Neg '' b; node d Neg '' c; } | tfprep dot --around b --radius 1 | tail -n +4
    n0 [label="a\nNeg\ncore 1" fillcolor="/pastel19/2"];
    n1 [label="b\nNeg\ncore 2" fillcolor="/pastel19/3" color=red penwidth=3];
    n2 [label="c\nNeg"];
    n0 -> n1 [style=dashed];
    n1 -> n2;
  }

A module.

  $ tfprep lower graph.pbtxt --feed x --batch 1 --fetch dense/MatMul | tfprep hlo dot | tail -n +4
    n0 [label="x.1\nparameter f32[1,4]" shape=invhouse color=darkgreen penwidth=2];
    n1 [label="constant.2\nconstant f32[4,3]" shape=note fontsize=9];
    n2 [label="dot.3\ndot f32[1,3]"];
    n3 [label="tuple.4\ntuple (f32[1,3])" shape=house color=blue penwidth=2];
    n0 -> n2;
    n1 -> n2;
    n2 -> n3;
  }

Where the top scopes are too many, runs of them are folded, and no node goes uncounted.

  $ { node layer0/b Placeholder ''; for i in {1..600}; do node layer$i/a Neg '' layer$((i - 1))/b; node layer$i/b Neg '' layer$i/a; done; } > deep.pbtxt
  $ tfprep dot deep.pbtxt | grep label > boxes; wc -l < boxes; head -2 boxes
  151
    n0 [label="layer0/b\nPlaceholder" shape=invhouse color=darkgreen penwidth=2];
    n1 [label="layer1/\nto layer4/: 8 nodes" shape=folder];
  $ grep -c ' 8 nodes' boxes
  150
  $ for i in {1..500}; do node x$i Placeholder ''; done | tfprep dot | grep -c 'to x.*invhouse'
  167
