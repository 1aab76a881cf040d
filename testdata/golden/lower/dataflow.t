  $ . "$TESTDATA/golden/lower/helpers.sh"
  $ flag() { echo 'node { name: "p" op: "Placeholder" attr { key: "dtype" value { type: DT_BOOL } } }'; }
  $ branches() { flag; node x Placeholder ''; node s Switch '' x p; node no Neg '' s; node yes Exp '' s:1
  >   ATTRS='attr { key: "N" value { i: 2 } }' node m Merge '' no yes; }
  $ enter() { ATTRS="attr { key: \"frame_name\" value { s: \"$3\" } }" node "$1" Enter '' "$2"; }
  $ loop() { # loop NAME INPUT: squares the input while it is less than its own negation.
  >   enter "$1/enter" "$2" "$1"; node "$1/merge" Merge '' "$1/enter" "$1/next"
  >   node "$1/neg" Neg '' "$1/merge"; node "$1/less" Less '' "$1/merge" "$1/neg"
  >   echo "node { name: \"$1/cond\" op: \"LoopCond\" input: \"$1/less\" }"
  >   node "$1/switch" Switch '' "$1/merge" "$1/cond"; node "$1/square" Square '' "$1/switch:1"
  >   node "$1/next" NextIteration '' "$1/square"; node "$1" Exit '' "$1/switch"; }
  $ looping() { node x Placeholder ''; loop w x; }

A Switch and a Merge become a conditional, and a frame a loop. Instructions keep their nodes' names.

  $ branches | lowered --feed 'p=[]' --feed 'x=[2]' --fetch m
  HloModule model
  %branch.5 (parameter.1: (f32[2])) -> (f32[2]) {
    %parameter.1 = (f32[2]) parameter(0)
    %get-tuple-element.2 = f32[2] get-tuple-element(%parameter.1), index=0
    %exponential.3 = f32[2] exponential(%get-tuple-element.2)
    ROOT %tuple.4 = (f32[2]) tuple(%exponential.3)
  }
  %branch.10 (parameter.6: (f32[2])) -> (f32[2]) {
    %parameter.6 = (f32[2]) parameter(0)
    %get-tuple-element.7 = f32[2] get-tuple-element(%parameter.6), index=0
    %negate.8 = f32[2] negate(%get-tuple-element.7)
    ROOT %tuple.9 = (f32[2]) tuple(%negate.8)
  }
  ENTRY %main.18 (p.11: pred[], x.12: f32[2]) -> (f32[2]) {
    %p.11 = pred[] parameter(0)
    %x.12 = f32[2] parameter(1)
    %tuple.13 = (f32[2]) tuple(%x.12)
    %tuple.14 = (f32[2]) tuple(%x.12)
    %conditional.15 = (f32[2]) conditional(%p.11, %tuple.13, %tuple.14), true_computation=%branch.5, false_computation=%branch.10
    %get-tuple-element.16 = f32[2] get-tuple-element(%conditional.15), index=0
    ROOT %tuple.17 = (f32[2]) tuple(%get-tuple-element.16)
  }
  $ looping | lowered --feed 'x=[]' --fetch w
  HloModule model
  %body.5 (parameter.1: (f32[])) -> (f32[]) {
    %parameter.1 = (f32[]) parameter(0)
    %get-tuple-element.2 = f32[] get-tuple-element(%parameter.1), index=0
    %multiply.3 = f32[] multiply(%get-tuple-element.2, %get-tuple-element.2)
    ROOT %tuple.4 = (f32[]) tuple(%multiply.3)
  }
  %condition.10 (parameter.6: (f32[])) -> pred[] {
    %parameter.6 = (f32[]) parameter(0)
    %get-tuple-element.7 = f32[] get-tuple-element(%parameter.6), index=0
    %negate.8 = f32[] negate(%get-tuple-element.7)
    ROOT %compare.9 = pred[] compare(%get-tuple-element.7, %negate.8), direction=LT
  }
  ENTRY %main.16 (x.11: f32[]) -> (f32[]) {
    %x.11 = f32[] parameter(0)
    %tuple.12 = (f32[]) tuple(%x.11)
    %while.13 = (f32[]) while(%tuple.12), condition=%condition.10, body=%body.5
    %get-tuple-element.14 = f32[] get-tuple-element(%while.13), index=0
    ROOT %tuple.15 = (f32[]) tuple(%get-tuple-element.14)
  }
  $ { branches; loop w m; } > both.pbtxt
  $ tfprep lower both.pbtxt --feed 'p=[]' --feed 'x=[]' --fetch w --to hlo > both.hlo
  $ sed -nE 's/.* (conditional|while|exponential|multiply)\(.*op_name="([^"]*)".*/\1 \2/p' both.hlo
  exponential yes
  multiply w/square
  conditional m
  while w/cond

The order of the nodes changes nothing.

  $ tac both.pbtxt | tfprep lower --feed 'p=[]' --feed 'x=[]' --fetch w --to hlo | cmp - both.hlo

Merge nodes that share a branch share its conditional; one after another, each has its own.

  $ { branches; node m2 Merge '' s yes; } | lowered --feed 'p=[]' --feed 'x=[]' --fetch m --fetch m2 | grep -c ' conditional('
  1
  $ { branches; node t Switch '' m p; node n Sin '' t; node m2 Merge '' n t:1; } |
  >   lowered --feed 'p=[]' --feed 'x=[]' --fetch m2 | grep -c ' conditional('
  2

Fetches and feeds inside a construct.

  $ branches | tfprep lower --feed 'p=[]' --feed 'x=[]' --fetch yes 2>&1 > /dev/null | grep -oE '(warning|hint): .*'
  warning: node "yes" is fetched, but has a value only when "p" is true; otherwise that result means nothing
  hint: fetch the Merge node that follows it, if there is one
  $ branches | refused --feed 'p=[]' --feed 'x=[]' --feed 'yes=[]' --fetch m
  error: cannot lower node "m" (Merge): its inputs "no" and "yes" can both have a value, and TensorFlow takes either
  hint: a tensor inside a branch cannot be fed, as it would always have a value
  $ looping | refused --feed 'x=[]' --fetch w/square
  error: node "w/square" cannot be a result: it is in the loop "w", and has a value for each iteration
  hint: fetch one of the loop's Exit nodes, or a node after them
  $ looping | refused --feed 'x=[]' --feed 'w/neg=[]' --fetch w
  error: cannot find the control flow around node "w/less": its input "w/merge" is in the loop "w", but its input "w/neg" is outside any loop
  hint: a tensor inside a loop cannot be fed; feed one that enters or leaves it

Predicates are scalars.

  $ branches | refused --feed 'p=[2]' --feed 'x=[2]' --fetch m
  error: cannot lower node "s" (Switch): input "pred" should have rank 0, but is pred[2]
  $ looping | refused --feed 'x=[2]' --fetch w
  error: cannot lower node "w/cond" (LoopCond): input "input" should have rank 0, but is pred[2]

Both sides are searched for problems, as is a loop that a failure comes before.

  $ { branches | sed 's/"Neg"/"Foo"/; s/"Exp"/"Bar"/'; loop w m | sed 's/"Square"/"Baz"/'; } |
  >   refused --feed 'p=[]' --feed 'x=[]' --fetch w | grep error
  error: op "Foo" is unknown: 1 node, "no"
  error: op "Bar" is unknown: 1 node, "yes"
  error: op "Baz" is unknown: 1 node, "w/square"

Loops that are not whole.

  $ broken() { looping | sed "$1" | refused --feed 'x=[]' --fetch w; }
  $ broken 's/"LoopCond"/"LogicalNot"/'
  error: cannot find the control flow around node "w/merge": there is no LoopCond in the loop "w"
  $ broken 's/"Enter"/"Identity"/'
  error: cannot find the control flow around node "w/merge": it takes the NextIteration "w/next", but is not a Merge of that and an Enter
  $ broken 's/"NextIteration"/"Identity"/'
  error: node "w/switch" depends on itself
  hint: the cycle is "w/switch" -> "w/square" -> "w/next" -> "w/merge" -> "w/switch"
  $ broken '/"Exit"/s|w/switch|w/switch:1|'
  error: cannot find the control flow around node "w": it is an Exit, but does not follow the false side of the LoopCond "w/cond"
  $ broken '/"Neg"/s|w/merge|w/next|'
  error: cannot find the control flow around node "w/neg": it takes the NextIteration "w/next", but is not a Merge of that and an Enter
  $ broken '/"Switch"/s|input: "w/cond"||'
  error: cannot find the control flow around node "w/switch": it should have 2 inputs, but has 1
  $ broken 's/"Square"/"ControlTrigger"/'
  error: cannot find the control flow around node "w/square": it should have 0 inputs, but has 1
  $ broken '/"NextIteration"/s|w/square|w/switch|'
  error: cannot lower node "w/cond" (LoopCond): the loop's node "w/next" is in a branch that is never taken
  $ broken '/"Square"/s|"w/switch:1"|& input: "^x"|'
  error: cannot find the control flow around node "w/square": its input "w/switch" is in the loop "w", but its input "x" is outside any loop
  hint: a value goes into a loop through an Enter, and out through an Exit
  $ { node x Placeholder ''; loop v x | sed 's/s: "v"/s: "w"/'; loop w x; node y Add '' v w; } | refused --feed 'x=[]' --fetch y
  error: cannot find the control flow around node "w/cond": it is a second LoopCond in the loop "w", after "v/cond"

Nesting has a limit.

  $ { node s0 Placeholder ''; flag
  >   for i in $(seq 300); do
  >     echo "node { name: \"p$i\" op: \"LogicalNot\" input: \"p\" }"; node "s$i" Switch '' "s$((i - 1))" "p$i"
  >   done; } | refused --feed 'p=[]' --feed 's0=[]' --fetch s300
  error: cannot find the control flow around node "s201": branches nest more than 200 deep
