# shellcheck shell=bash
# Completion for cuconst-lint. Options and checks come from the program itself.
_cuconst_lint() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} prefix='' choices
  if [[ $word == = ]]; then
    word=''
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  case $option in
  --checks | --explain)
    [[ $word =~ ^(.*,)?-? ]] && prefix=${BASH_REMATCH[0]}
    choices=$("$1" --list-checks | cut -d ' ' -f 1)
    ;;
  --format) choices='text json sarif github gitlab html' ;;
  --fail-on) choices='error warning never' ;;
  *)
    [[ $word == -* ]] || return 0
    choices=$("$1" --help | grep -oE '^  -[-a-z]+')
    ;;
  esac
  mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$choices" -- "${word#"$prefix"}")
}
complete -o default -F _cuconst_lint cuconst-lint
