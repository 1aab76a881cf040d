  $ cp "$TESTDATA/hlo/language.hlo" .

Every form is told from its content, and gives the text back.

  $ for wrap in proto module snapshot; do
  >   tfprep hlo convert language.hlo --wrap $wrap | tfprep hlo verify --to hlo | cmp - language.hlo
  > done
  $ tfprep hlo convert language.hlo -o language.pbtxt
  language.hlo: warning: the module's config, such as its replica_count, is left out: a text proto has no place for it
  $ mv language.pbtxt disguised.hlo
  $ tfprep hlo verify disguised.hlo
  $ tfprep hlo verify disguised.hlo --format hlo
  disguised.hlo:2:7: error: expected "=", found ":"
      2 |   name: "language"
        |       ^
  [1]
  $ tfprep hlo convert language.hlo | head -c 900 | tfprep hlo verify
  <stdin>: byte 0 (hlo_module): error: not a valid HloProto: a field is 3409 bytes long, but its message ends after 897
    hint: the input may be cut off, or of another kind
  [1]
  $ tfprep hlo verify < /dev/null
  <stdin>: error: expected a module, but the input is empty
  [1]
  $ tfprep hlo convert language.hlo --wrap module -o m.hlo
  tfprep: error: --wrap is for protos: add --to pb or --to pbtxt
    hint: see tfprep hlo convert --help
  [2]

A logger's prefixes are ignored, and an error keeps its place.

  $ cat > log.txt <<'END'
  > I0521 12:04:45.883483    1509 service.cc:186] HloModule logged
  > I0521 12:04:45.883484    1509 service.cc:186] ENTRY main {
  > 2024-05-21 12:04:45.883485: I xla/service.cc:186]   input = f32[2] parameter(0)
  > I0521 12:04:45.883486    1509 service.cc:186]   ROOT y = negate(inptu)
  > I0521 12:04:45.883487    1509 service.cc:186] }
  > END
  $ tfprep hlo verify log.txt
  log.txt:4:65: error: no instruction before this one is named "inptu"
      4 |                                                 ROOT y = negate(inptu)
        |                                                                 ^
    hint: did you mean "input"?
  [1]
  $ sed s/inptu/input/ log.txt | tfprep hlo verify --num-replicas 2 --to hlo
  HloModule logged, entry_computation_layout={(f32[2]{0})->f32[2]{0}}, replica_count=2
  
  ENTRY %main (input: f32[2]) -> f32[2] {
    %input = f32[2]{0} parameter(0)
    ROOT %y = f32[2]{0} negate(%input)
  }
  

An elided constant stays so in text, and needs leave to become a proto.

  $ echo 'ENTRY e { a = s32[2] constant({...})  b = s32[2] constant({...}) }' > elided.hlo
  $ tfprep hlo convert elided.hlo --to hlo | grep constant
  elided.hlo:1:11: warning: constants written as {...} stay so, and XLA will make up their values
      1 | ENTRY e { a = s32[2] constant({...})  b = s32[2] constant({...}) }
        |           ^
    %a = s32[2]{0} constant({...})
    ROOT %b = s32[2]{0} constant({...})
  $ tfprep hlo convert elided.hlo -o elided.pb
  elided.hlo:1:11: error: the values of "a" were left out as {...}, so the module cannot be written as a proto
      1 | ENTRY e { a = s32[2] constant({...})  b = s32[2] constant({...}) }
        |           ^
    hint: --zero-elided puts zeros in their place
  [1]
  $ test -e elided.pb
  [1]
  $ tfprep hlo convert elided.hlo --zero-elided | tfprep hlo convert --to hlo | grep constant
    %a = s32[2]{0} constant({0, 0})
    ROOT %b = s32[2]{0} constant({0, 0})

Stack frames survive a proto, and --portable moves them into the instructions.

  $ cat > frames.hlo <<'END'
  > HloModule frames, entry_computation_layout={(f32[])->f32[]}
  > 
  > FileNames
  > 1 "model.py"
  > 
  > FunctionNames
  > 1 "main"
  > 
  > FileLocations
  > 1 {file_name_id=1 function_name_id=1 line=3 end_line=3 column=0 end_column=9}
  > 2 {file_name_id=1 function_name_id=1 line=8 end_line=9 column=4 end_column=2}
  > 
  > StackFrames
  > 1 {file_location_id=1 parent_frame_id=1}
  > 2 {file_location_id=2 parent_frame_id=2}
  > 
  > 
  > ENTRY %main (x: f32[]) -> f32[] {
  >   %x = f32[] parameter(0), origin={{"x"}}
  >   ROOT %y = f32[] sine(%x), metadata={op_name="sin" stack_frame_id=2}
  > }
  > 
  > END
  $ tfprep hlo convert frames.hlo | tfprep hlo convert --to hlo | cmp - frames.hlo
  $ tfprep hlo convert frames.hlo --portable --to hlo
  HloModule frames, entry_computation_layout={(f32[])->f32[]}
  
  ENTRY %main (x: f32[]) -> f32[] {
    %x = f32[] parameter(0), origin={{"x"}}
    ROOT %y = f32[] sine(%x), metadata={op_name="sin" source_file="model.py" source_line=8}
  }
  
  $ tfprep hlo convert frames.hlo --to pbtxt | grep instruction_name
            instruction_name: "\n\001x"
  $ tfprep hlo convert frames.hlo | tfprep hlo convert --portable --to pbtxt | grep instruction_name
            instruction_name: "x"
  $ sed s/sine/sinh/ frames.hlo | tfprep hlo convert --portable
  <stdin>:20:9: error: "y" cannot be made portable: the XLA of TensorFlow 2.19 has no sinh
     20 |   ROOT %y = f32[] sinh(%x), metadata={op_name="sin" stack_frame_id=2
        |         ^
  [1]

So does a table of recoveries, with the modules inside it.

  $ cat > recovery.hlo <<'END'
  > HloModule m, origin_recovery_table={ {"a"} : {"b" {0}} {"c"} : {"d"},
  > "HloModule undo ENTRY e { p = s8[] parameter(0), metadata={op_name=\"p\"} }" }
  > ENTRY main { x = s8[] parameter(0) }
  > END
  $ tfprep hlo convert recovery.hlo | tfprep hlo convert --to hlo | tfprep hlo convert --to hlo
  HloModule m, entry_computation_layout={(s8[])->s8[]}, origin_recovery_table={
    {"a"} : {"b" {0}}
    {"c"} : {"d"},
    "
      HloModule undo, entry_computation_layout={(s8[])->s8[]}
  
      ENTRY %e (p: s8[]) -> s8[] {
        ROOT %p = s8[] parameter(0), metadata={op_name=\"p\"}
      }
  
  
    "
  }
  
  
  ENTRY %main (x: s8[]) -> s8[] {
    ROOT %x = s8[] parameter(0)
  }
  

Text has no way to write the key of a frontend attribute that is not an identifier.

  $ echo 'x = s8[] parameter(0), frontend_attributes={a_b="c"}' | tfprep hlo convert --to pb | sed 's/a_b/a}b/' | tfprep hlo convert --to hlo
  <stdin>: error: the module cannot be written as text: the frontend attribute "a}b" is not an identifier
  [1]

A string that is not UTF-8 can stay in text, but no reader would take it in a proto.

  $ tfprep hlo convert --to pb < "$TESTDATA/fuzz/hlo_text/string_that_is_not_utf8.hlo"
  <stdin>: error: the module cannot be written as a proto: hlo_module.computations[0].instructions[0].metadata.op_name is not UTF-8
  [1]
