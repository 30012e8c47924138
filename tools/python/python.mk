# make lint-python    flake8 on the module and its tests, and mypy on the module
# make check-python   installs the module with pip, from a copy of the tree and from a git URL, and
#                     runs its tests
# Debian: flake8 mypy python3-numpy python3-pip python3-setuptools python3-wheel.

PYTHON ?= python3
.PHONY: shared-library lint-python check-python
PEER_CHECKS += lint-python check-python

# What setup.py asks for: the library under one name on every system.
shared-library: $(SHARED_LIB)
	cp $< $(BUILD)/bundled-library

lint-python:
	$(PYTHON) -m flake8 --max-line-length 100 --extend-exclude build tools/python tests/python
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy tools/python/softfrag

check-python: $(SHARED_LIB) $(PROGRAM)
	+PYTHON=$(PYTHON) sh tests/python/install.sh $(abspath $(BUILD))
