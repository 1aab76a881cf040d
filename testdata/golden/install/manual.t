  $ . "$TESTDIR/helpers.sh"; install_tfprep

The man page is sound roff, and has the commands and options of --help.

  $ groff -man -ww -Tascii -P-cbou "$prefix/share/man/man1/tfprep.1" > page
  $ grep -A1 'tfprep hlo ungroup \[' page
     tfprep hlo ungroup [GROUP] -o DIR
         Write*each*HLO*module*of*a*group* (glob)
  $ for option in $(tfprep lower --help | grep -o -- ' --[a-z_-]*'); do grep -qe "$option" page || echo "$option"; done

Bash completes commands, options and their choices, and leaves the rest to file names.

  $ . "$prefix/share/bash-completion/completions/tfprep"
  $ offer() { COMP_WORDS=(tfprep "$@") COMP_CWORD=$#; _tfprep; echo "[${COMPREPLY[*]}]"; }
  $ offer pr; offer hlo v; offer lower g.pb --signature; offer hlo convert --wrap ''
  [prune prepare]
  [verify]
  [--signature --signature-out]
  [proto module snapshot]
  $ offer lower --to = pb; offer manual z; offer lower -o ''
  [pb pbtxt]
  [zsh]
  []

The script for zsh hands its completion system the right command's options.

  $ offer() {
  >   zsh -fc '_arguments() { print -rl -- $@ }; _describe() { print -rl -- $names }
  >     words=(tfprep "${@:2}") CURRENT=$#; . $1' zsh "$prefix/share/zsh/site-functions/_tfprep" "$@"
  > }
  $ offer hlo '' | grep ^signature
  signature:Show the shapes of an HLO module's parameters and result
  $ offer hlo convert '' | grep -e ^-o -e ^--wrap
  -o+[write here, not to standard output]: :_files
  --wrap=[*]: :(proto module snapshot) (glob)
