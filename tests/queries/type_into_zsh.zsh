# zsh -f type_into_zsh.zsh SETUP LINE...: types each line into an interactive zsh, and prints what Tab has made of it.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "bindkey -e; $1"
shift
zpty -w shell 'keep() { print -r -- "$BUFFER" >> lines; BUFFER= }; zle -N keep; bindkey "^T" keep; print RE""ADY'
zpty -r shell screen '*READY*'
for line; do
    zpty -w -n shell "$line"$'\t\C-t'
done
zpty -w shell 'print DO""NE'
zpty -r shell screen '*DONE*'
zpty -d shell
cat lines
