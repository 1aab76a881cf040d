Odd file names, as the real tools read them.

  $ . "$TESTDIR/helpers.sh"; install_tfprep
  $ names=(lr=0.1 =a 'a;b' 'a|b' 'a (1) b' 'a&b' "a'b" 'a"b' 'a#b' 'a$b' a:b a%b 'a*b' 'a[b]' 'a\b' 'a`b' 'a,b' é -a @a 'a\#b' 'a\|b' 'a\*b' 'a)')
  $ config() { echo 'fetch { id { node_name: "y" } }' > "$1"; touch -d 2001-01-01 "$1"; }
  $ verdicts() {
  >   local name list=()
  >   for name in "${names[@]}" define '~a' 'a(b)' 'a\' 'a ' $'a\nb'; do
  >     rm -rf work; mkdir work; cd work; config "./$name"; [[ $1 == by_ninja ]] && touch build.ninja
  >     if ! tfprep validate --depfile d "${@:2}" -- "$name" 2> log; then list+=("${name//$'\n'/^J}")
  >     elif ! $1 "./$name"; then echo "$name is misread"; fi
  >     cd ..
  >   done
  >   echo "refused: ${list[*]}"
  > }

A tool must find the target current, and then stale once the input has changed.

  $ by_make() {
  >   printf 'out:\n\t@:\ninclude d\n' > Makefile; touch -d 2002-01-01 out; touch ab
  >   [[ $1 == *'['* ]] && ! grep -qF '\[' d && rm ab
  >   make -q && touch "$1" && { make -q; (($? == 1)); }
  > }
  $ by_make_without_input() { by_make "$1" && rm "$1" && make -s; }
  $ by_ninja() {
  >   printf 'rule r\n  command = touch -d 2002-01-01 out\n  depfile = d\nbuild out: r\n' > build.ninja
  >   ninja > /dev/null && ninja -n | grep -q 'no work' && touch -d tomorrow "$1" && ninja -n | grep -q 1/1
  > }
  $ verdicts by_make_without_input --depfile-target out --depfile-for make --depfile-phony
  refused: a(b) a\ a  a^Jb
  $ verdicts by_ninja --depfile-target out --depfile-for ninja
  refused: a;b a|b a&b a'b a"b a*b a`b a\#b a\ a^Jb

With no tool named, one spelling serves both where there is one.

  $ by_both() { grep -q warning log || { by_ninja "$1" && config "$1" && by_make "$1"; }; }
  $ verdicts by_both --depfile-target out
  refused: a(b) a\ a  a^Jb

For other names it is Make's, with a warning. Ninja then builds too often, but never too seldom.

  $ verdicts by_make --depfile-target out --depfile-phony
  refused: a(b) a\ a  a^Jb
  $ config "it's"; tfprep validate "it's" --depfile d --depfile-target lr=0.1 2>&1 | grep depfile
  tfprep: warning: the depfile is for Make, and Ninja would misread "lr=0.1": it has "="
    hint: say which tool reads it with --depfile-for
  $ config c.pbtxt; tfprep validate c.pbtxt --depfile d --depfile-target lr=0.1 2> /dev/null; cat d
  lr$(strip =)0.1: c.pbtxt
  $ config 'a(b)'; tfprep validate 'a(b)' --depfile d 2>&1 | grep depfile
  tfprep: error: a depfile for Make cannot name "a(b)": it ends with ")", like a member of an archive
    hint: if Ninja reads it, pass --depfile-for ninja
  $ config '~'; tfprep validate ./~ --depfile d --depfile-for make 2>&1 | grep error
  tfprep: error: a depfile for Make cannot name "./~": it starts with "~", like a home folder

In a folder that Ninja builds in, it is Ninja's, if Ninja can read the name at all.

  $ verdicts by_ninja --depfile-target out | sed 's/ is misread//' | xargs -d '\n'
  a;b a|b a&b a'b a"b a*b a`b a\#b refused: a\ a^Jb
  $ touch build.ninja; tfprep validate c.pbtxt --depfile d --depfile-target lr=0.1; cat d; rm build.ninja
  tfprep: warning: the depfile is for Ninja, and Make would misread "lr=0.1": it has "="
    hint: say which tool reads it with --depfile-for
  lr=0.1: c.pbtxt

tfprep.mk keeps a name as text, and sees a changed shard behind it.

  $ saved() { cp -r "$TESTDATA/saved/session" "./$1"; chmod -R u+w "./$1"; find "./$1" -exec touch -d 2001-01-01 {} +; }
  $ mkdir made; cd made; cp "$prefix/share/tfprep/make/tfprep.mk" .
  $ runs() { NAME=$1 make 2>&1 | grep -c '^tfprep lower'; }
  $ printf '%s\n' 'include tfprep.mk' 'TFPREP_FLAGS = --batch 1' '.DEFAULT_GOAL = $(value NAME).hlo.pb' > Makefile
  $ for name in lr=0.1 'a;b' 'a&b' "a'b" 'a"b' 'a#b' 'a,b' -a @a '`>ran`' '$(>ran)x' '$HOME'; do
  >   saved "$name"; counts=$(runs "$name")$(runs "$name")
  >   touch -d tomorrow "./$name"/variables/*-00001-of-*; counts+=$(runs "$name")
  >   [[ $counts == 101 && -s ./$name.hlo.pb ]] || echo "$name: $counts"
  > done
  $ name='`>ran`"g'; cp "$TESTDATA/demo/graph.pbtxt" "$name.pbtxt"; cp "$TESTDATA/demo/config.pbtxt" "$name.config.pbtxt"
  $ runs "$name"; runs "$name"; test -s "$name.hlo.pb" -a ! -e ran; cd ..
  1
  0

So does tfprep_add_model, with either generator.

  $ project() {
  >   rm -rf source 'b=1'; mkdir source; (cd source; for name in "${@:2}"; do saved "$name"; done)
  >   { echo 'cmake_minimum_required(VERSION 3.20)'; echo 'project(odd NONE)'; echo 'set(TFPREP_EXECUTABLE "${prefix}/bin/tfprep")'
  >     echo 'file(GLOB_RECURSE rules "${prefix}/*/TfprepAddModel.cmake")'; echo 'include("${rules}")'
  >     for ((i = 2; i <= $#; i++)); do echo "tfprep_add_model(m$i SAVED_MODEL [=[${!i}]=] OPTIONS --batch 1)"; done
  >   } > source/CMakeLists.txt
  >   cmake -S source -B 'b=1' -G "$1" -Dprefix="$prefix" > /dev/null
  > }
  $ lowered() { cmake --build 'b=1' 2>&1 | grep -c Lowering; }
  $ builds() { project "$@"; { lowered; lowered; touch -d tomorrow source/*/variables/*-00001-of-*; lowered; } | xargs; find . -name ran; }
  $ builds 'Unix Makefiles' lr=0.1 "a'b&c" 'a (1) #$b' '`>ran`'
  4 0 4
  $ builds Ninja lr=0.1 'a (1) [b]%'
  2 0 2

A model that a depfile cannot name is lowered by every build.

  $ builds Ninja 'R&D' plain; cmake --build 'b=1' | grep -c 'warning: a depfile for CMake with Ninja cannot name .*R&D'
  2 1 2
  1
  $ builds 'Unix Makefiles' 'a|b' plain
  2 1 2
  $ for name in 'a;b' '$(ls)' 'a['; do project Ninja "$name" 2>&1 | grep -c 'cannot pass'; done
  1
  1
  1
