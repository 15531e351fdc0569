# From the repository's root:  docker build -f deploy/Dockerfile -t semtag:0.1.0 .
FROM python:3.11-slim

RUN --mount=target=/source cp -r /source /tmp/source \
    && pip install --no-cache-dir --constraint /tmp/source/constraints.txt /tmp/source \
    && rm -r /tmp/source \
    && useradd --uid 10001 --create-home semtag
USER 10001
WORKDIR /home/semtag
# This user cannot write beside the installed code, where numba would keep its compiled kernels.
ENV SEMTAG_HOME=/home/semtag/cache NUMBA_CACHE_DIR=/home/semtag/kernels PYTHONUNBUFFERED=1

# Wordnets, the encoder and its gloss vectors are made now, so that a container starts in seconds
# and needs only Kafka and Redis. Where the model hub is out of reach, build with TEACHER=fast.
ARG LANGUAGES=en
ARG TEACHER=deep
ENV SEMTAG_TRAINER_METHOD=$TEACHER
RUN semtag install $LANGUAGES \
    && for lang in $LANGUAGES; do \
        echo "The bank raised its interest rate." > /tmp/warm-up.txt \
        && semtag train --lang "$lang" --method "$TEACHER" --model /tmp/warm-up /tmp/warm-up.txt \
        && semtag tag --lang "$lang" --model /tmp/warm-up /tmp/warm-up.txt || exit 1; \
    done \
    && rm -r /tmp/warm-up /tmp/warm-up.txt

ENTRYPOINT ["semtag"]
CMD ["--help"]
