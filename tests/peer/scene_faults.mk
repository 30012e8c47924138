# As check-faults, for scenes, models, graphs and hosts. It is a separate check so that the two run
# in parallel.
.PHONY: check-scene-faults
PEER_CHECKS += check-scene-faults

check-scene-faults: sanitized
	sh tests/cli/run.sh $(BUILD)/sanitized/tests/faulty tests/peer/scene_faults.test.sh
