# Starts a PostgreSQL with pgvector until the calling script exits, and sets TEST_DATABASE_URL.
# POSTGRES_BIN is the folder of its programs, for tests that need a server which they can stop.
# PGBOUNCER is the pooler that tests put in front of one.

pg_home=$(mktemp -d)
chmod 755 "$pg_home"
micromamba create --quiet --yes --prefix "$pg_home/install" --channel conda-forge postgresql pgvector
mkdir "$pg_home/data"

# PostgreSQL refuses to run as root.
pg_user=()
if [ "$(id -u)" = 0 ]; then
  chown nobody "$pg_home/data"
  pg_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
fi
pg() { (cd "$pg_home" && "${pg_user[@]}" "install/bin/$1" --pgdata "$pg_home/data" "${@:2}"); }

pg_port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { process.stdout.write(`${s.address().port}`); s.close(); })')
pg initdb --username postgres --auth trust --encoding UTF8 > /dev/null
trap 'pg pg_ctl stop --mode immediate > /dev/null || true; rm -rf "$pg_home"' EXIT
pg pg_ctl start --log "$pg_home/data/log" --options "-p $pg_port -h 127.0.0.1 -k '' -c fsync=off"

# Debian's PgBouncer, unpacked and not installed, which would start it as a service.
(
  mkdir "$pg_home/pooler" && cd "$pg_home/pooler"
  packages=(pgbouncer libevent-2.1-7 libc-ares2)
  apt-get download "${packages[@]}" || { apt-get update && apt-get download "${packages[@]}"; }
  for package in *.deb; do dpkg --extract "$package" .; done
  printf '#!/bin/sh\nLD_LIBRARY_PATH=%s exec %s "$@"\n' "$PWD"/usr/lib/*-linux-* "$PWD/usr/sbin/pgbouncer" > run
  chmod 755 run
) > /dev/null

export PGBOUNCER="$pg_home/pooler/run"
export POSTGRES_BIN="$pg_home/install/bin"
export TEST_DATABASE_URL="postgres://postgres@127.0.0.1:$pg_port/postgres"
