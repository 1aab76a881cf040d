  $ echo 'HloModule one ENTRY e { x = s32[] parameter(0) }' > one.hlo
  $ echo 'HloModule two ENTRY e { x = f32[] parameter(0) }' | tfprep hlo convert -o two.pb

A group keeps its name and its modules in every form.

  $ tfprep hlo group --name both one.hlo two.pb -o both.pb
  $ tfprep hlo verify both.pb --to pbtxt | tfprep hlo convert --to hlo | tee both.hlo
  HloModuleGroup both
  
  HloModule one, entry_computation_layout={(s32[])->s32[]}
  
  ENTRY %e (x: s32[]) -> s32[] {
    ROOT %x = s32[] parameter(0)
  }
  
  // -----
  
  HloModule two, entry_computation_layout={(f32[])->f32[]}
  
  ENTRY %e (x: f32[]) -> f32[] {
    ROOT %x = f32[] parameter(0)
  }
  
  $ tfprep hlo convert both.hlo | cmp - both.pb
  $ tfprep hlo ungroup both.pb -o parts
  $ ls parts
  0.one.hlo
  1.two.hlo
  $ tfprep hlo convert parts/1.two.hlo | cmp - two.pb

Each module of a split file is verified.

  $ cat > split.hlo <<'END'
  > ENTRY e { x = s32[] parameter(0)  y = f32[] negate(x) }
  > // -----
  > ENTRY e { x = s32[] parameter(0) }
  > // -----
  > ENTRY e { x = s32[] parameter(0)  z = s32[2] copy(x) }
  > END
  $ tfprep hlo verify split.hlo 2>&1 | grep -o '^split.hlo:[0-9]*'
  split.hlo:1
  split.hlo:5

Refusals.

  $ echo 'name: "" hlo_modules {}' | tfprep hlo verify
  <stdin>: error: this module group has no name
  [1]
  $ printf '\n\005empty' | tfprep hlo verify
  <stdin>: error: this module group has no modules
  [1]
  $ tfprep hlo signature both.pb
  both.pb: error: expected one module, but this holds 2
    hint: `tfprep hlo ungroup` writes each to a file of its own
  [1]
  $ tfprep hlo group one.hlo
  tfprep: error: a group needs a name: pass --name NAME
    hint: see tfprep hlo group --help
  [2]
  $ tfprep hlo ungroup both.pb
  tfprep: error: name a folder for the modules: -o DIR
    hint: see tfprep hlo ungroup --help
  [2]
  $ tfprep hlo convert both.pb --wrap module
  tfprep: error: --wrap is for one module: a group is always an HloModuleGroupProto
    hint: see tfprep hlo convert --help
  [2]
