# The part of check-faults that covers inspect, profile and desktop GLSL.
.PHONY: check-inspect-faults
check-faults: check-inspect-faults

check-inspect-faults: sanitized
	sh tests/cli/run.sh $(BUILD)/sanitized/tests/faulty tests/peer/inspect_faults.test.sh
