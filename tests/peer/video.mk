# Clips and sound through the real ffmpeg. Debian: ffmpeg.
.PHONY: check-video
PEER_CHECKS += check-video

check-video: $(PROGRAM)
	sh tests/cli/run.sh $< tests/peer/video.test.sh
