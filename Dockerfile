FROM python:3.11-slim-trixie

# backup and restore need client programs as new as the server, and Debian's own are older.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends libexpat1 postgresql-common \
 && /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y \
 && apt-get install --yes --no-install-recommends postgresql-client-18 \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home floodloss

# Past Debian's wrapper, which looks up the user: a --user may have no name here.
ENV PATH=/usr/lib/postgresql/18/bin:$PATH

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.lock /source

# Nothing in a container is worth keeping, and under /tmp any --user can write.
ENV FLOODLOSS_HOME=/tmp/floodloss NUMBA_CACHE_DIR=/tmp/numba PYTHONUNBUFFERED=1
USER 10001
WORKDIR /tmp
ENTRYPOINT ["floodloss"]
CMD ["--help"]
