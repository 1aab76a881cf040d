# shellcheck shell=bash
# Enters the folder of docs/linking.md, and saves its C files. guide_run LABEL... runs its commands.

guide=$TESTDATA/../docs/linking.md
guide_block() { sed -n "/^\`\`\`[a-z]* $1\$/,/^\`\`\`\$/{//!p}" "$guide" | grep ''; }

guide_run() {
  for label; do guide_block "$label" >commands && bash -e commands || return; done
}

ln -s "$TESTDATA" testdata
eval "$(guide_block start)"
sed -n 's/^...c //p' "$guide" | while read -r name; do
  listing=$(guide_block "$name")
  echo "$listing" >"$name"
done
