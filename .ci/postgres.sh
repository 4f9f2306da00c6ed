# Starts a PostgreSQL with pgvector until the calling script exits, and sets TEST_DATABASE_URL.
# POSTGRES_BIN is the folder of its programs, for tests that need a server which they can stop.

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

export POSTGRES_BIN="$pg_home/install/bin"
export TEST_DATABASE_URL="postgres://postgres@127.0.0.1:$pg_port/postgres"
