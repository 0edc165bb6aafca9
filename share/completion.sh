# Completion of opinionkit's tools. Source this file from ~/.bashrc or, after compinit, from ~/.zshrc.
if [ -n "${ZSH_VERSION-}" ]; then _op_shell=zsh; else _op_shell=bash; fi
for _op_tool in classify-participant concede eval import mine pair parse reasons report side sources tally train; do
    eval "$(env "_OP_$(echo "$_op_tool" | tr 'a-z-' 'A-Z_')_COMPLETE=${_op_shell}_source" "op-$_op_tool")"
done
unset _op_shell _op_tool
