# `view` and the progress line, in a real terminal. Debian: tmux.
.PHONY: check-terminal
PEER_CHECKS += check-terminal

check-terminal: $(PROGRAM)
	sh tests/cli/run.sh $(PROGRAM) tests/peer/terminal.test.sh
