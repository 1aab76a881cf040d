  $ . "$TESTDATA/golden/lower/helpers.sh"
  $ replicated='' on_core_3='\x08\x01\x1a\x01\x01\x22\x01\x03' by_rows='\x08\x03\x1a\x02\x02\x01\x22\x02\x00\x01'

A core device puts a node's instructions on that core. The parameters and the result tuple carry
what `shard` finds, and a node that only passes a value on becomes a copy.

  $ { node x Placeholder ''; node y Placeholder ''; node a Relu 1 x; node b Identity 2 a; node c Neg '' b; } |
  >   lowered --feed 'x=[2]' --feed 'y=[2]' --fetch c --fetch y
  HloModule model
  ENTRY %main.9 (x.1: f32[2], y.2: f32[2]) -> (f32[2], f32[2]) {
    %x.1 = f32[2] parameter(0), sharding={maximal device=1}
    %constant.3 = f32[] constant(0), sharding={maximal device=1}
    %broadcast.4 = f32[2] broadcast(%constant.3), dimensions={}, sharding={maximal device=1}
    %maximum.5 = f32[2] maximum(%x.1, %broadcast.4), sharding={maximal device=1}
    %copy.6 = f32[2] copy(%maximum.5), sharding={maximal device=2}
    %negate.7 = f32[2] negate(%copy.6), sharding={maximal device=2}
    %y.2 = f32[2] parameter(1)
    ROOT %tuple.8 = (f32[2], f32[2]) tuple(%negate.7, %y.2), sharding={{maximal device=2}, {replicated}}
  }

An _XlaSharding attr gives a node's result that sharding.

  $ { node x Placeholder ''; ATTRS=$(sharding "$on_core_3") node a Neg '' x
  >   ATTRS=$(sharding "$replicated") node b Neg '' a; ATTRS=$(sharding "$by_rows") node c Relu '' b; } |
  >   lowered --feed 'x=[4,2]' --fetch c
  HloModule model
  ENTRY %main.8 (x.1: f32[4,2]) -> (f32[4,2]) {
    %x.1 = f32[4,2] parameter(0), sharding={maximal device=3}
    %negate.2 = f32[4,2] negate(%x.1), sharding={maximal device=3}
    %negate.3 = f32[4,2] negate(%negate.2), sharding={replicated}
    %constant.4 = f32[] constant(0)
    %broadcast.5 = f32[4,2] broadcast(%constant.4), dimensions={}
    %maximum.6 = f32[4,2] maximum(%negate.3, %broadcast.5), sharding={devices=[2,1]0,1}
    ROOT %tuple.7 = (f32[4,2]) tuple(%maximum.6), sharding={{devices=[2,1]0,1}}
  }

A tuple sharding has an element for each of a node's results.

  $ pair="attr { key: \"num\" value { i: 2 } } $(sharding "\x08\x02\x2a\x08$on_core_3\x2a\x0a$by_rows")"
  $ { node x Placeholder ''; ATTRS=$pair node halves Unpack '' x; } > pair.pbtxt
  $ lowered --feed 'x=[2,4,2]' --fetch halves:1 --fetch halves:0 < pair.pbtxt | grep sharding
    %tuple.6 = (f32[4,2], f32[4,2]) tuple(%reshape.3, %reshape.5), sharding={{maximal device=3}, {devices=[2,1]0,1}}
    %get-tuple-element.7 = f32[4,2] get-tuple-element(%tuple.6), index=1, sharding={devices=[2,1]0,1}
    %get-tuple-element.8 = f32[4,2] get-tuple-element(%tuple.6), index=0, sharding={maximal device=3}
    ROOT %tuple.9 = (f32[4,2], f32[4,2]) tuple(%get-tuple-element.7, %get-tuple-element.8), sharding={{devices=[2,1]0,1}, {maximal device=3}}

The XlaSharding op is a custom call, whichever of its attrs holds the sharding.

  $ { node x Placeholder ''; ATTRS=$(sharding "$by_rows") node a XlaSharding '' x
  >   ATTRS="attr { key: 'sharding' value { s: '$on_core_3' } } attr { key: 'unspecified_dims' value { list { i: 1 } } }" \
  >     node b XlaSharding '' a; } | lowered --feed 'x=[4,2]' --fetch b
  HloModule model
  ENTRY %main.5 (x.1: f32[4,2]) -> (f32[4,2]) {
    %x.1 = f32[4,2] parameter(0)
    %custom-call.2 = f32[4,2] custom-call(%x.1), custom_call_target="Sharding", sharding={devices=[2,1]0,1}
    %custom-call.3 = f32[4,2] custom-call(%custom-call.2), custom_call_target="Sharding", sharding={maximal device=3}, backend_config="unspecified_dims=[1]"
    ROOT %tuple.4 = (f32[4,2]) tuple(%custom-call.3), sharding={{maximal device=3}}
  }

Its `sharding` attr comes before its other attr, its device and its neighbours, even when it is
empty. As a neighbour, it hands that sharding on.

  $ own() { printf 'attr { key: "sharding" value { s: "%s" } }' "$1"; }
  $ shardings() { lowered --feed 'x=[4,2]' --fetch y | grep -oP '(parameter|custom-call)(?=\()|sharding=\{(?!\{)[^}]*\}' | xargs; }
  $ { node x Placeholder ''; ATTRS="$(own "$by_rows") $(sharding "$replicated")" node y XlaSharding 1 x; } | shardings
  parameter custom-call sharding={devices=[2,1]0,1}
  $ { node x Placeholder ''; ATTRS="$(own '') $(sharding "$on_core_3")" node y XlaSharding '' x; } | shardings
  parameter custom-call sharding={replicated}
  $ { node x Placeholder ''; node n Neg 1 x; ATTRS=$(own "$by_rows") node y XlaSharding '' n; } | shardings
  parameter sharding={maximal device=1} sharding={maximal device=1} custom-call sharding={devices=[2,1]0,1}
  $ { node x Placeholder ''; ATTRS=$(own "$on_core_3") node y XlaSharding 1 x; } | shardings
  parameter sharding={maximal device=3} custom-call sharding={maximal device=3}

A fed Placeholder keeps its own, whichever way the stages are run.

  $ { ATTRS=$(sharding "$by_rows") node x Placeholder ''; node y Neg 1 x; } > fed.pbtxt
  $ shardings < fed.pbtxt
  parameter sharding={devices=[2,1]0,1} sharding={maximal device=1}
  $ for stages in 'feed prune' 'feed shard' 'prune shard' 'shard feed' 'prepare prune'; do
  >   tfprep "${stages% *}" fed.pbtxt --feed 'x=[4,2]' --fetch y | tfprep "${stages#* }" -o staged.pb
  >   shardings < staged.pb; done | uniq
  parameter sharding={devices=[2,1]0,1} sharding={maximal device=1}
  $ { node x Placeholder 2; node y Neg 1 x; } | shardings
  parameter sharding={maximal device=2} sharding={maximal device=1}

A sharding that does not fit is refused.

  $ refused --feed 'x=[2,4]' --fetch halves < pair.pbtxt
  error: cannot lower node "halves" (Unpack): its sharding tiles 2 dimensions, but its tensor is f32[4]
  $ { node x Placeholder ''; ATTRS=$(sharding "$by_rows") node a Neg '' x; ATTRS=$pair node b Neg '' x; } |
  >   refused --feed 'x=[4]' --fetch a --fetch b
  error: cannot lower node "a" (Neg): its sharding tiles 2 dimensions, but its tensor is f32[4]
  error: cannot lower node "b" (Neg): its sharding is a tuple of 2, but it has one result
