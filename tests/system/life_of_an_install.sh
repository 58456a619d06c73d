#!/bin/sh
# Runs as root under systemd in a fresh container, with the checkout in /source and a config and password in /probe.
set -eux

heard() { mosquitto_sub -h 127.0.0.1 -p "$(cat /probe/port)" -t "edge-tracker/hall/$1" -C 1 -W 2; }
until_heard() {
    for _ in $(seq 120); do
        if heard "$1" | grep -q "$2"; then return; fi
        sleep 0.5
    done
    return 1
}
main_pid() { systemctl show -P MainPID edge-tracker; }
trap 'journalctl --no-pager -u edge-tracker | tail -n 60' EXIT

# picamera2's stand-in loads a module that is built against the system's numpy, as the real one does.
packages=/usr/lib/python3/dist-packages
cp /source/tests/rigs/fake_picamera2.py $packages/libcamera.py
cat >$packages/picamera2.py <<'PY'
import time, bottleneck, libcamera
class Picamera2(libcamera.Picamera2):
    frames = None
    def capture_request(self, wait):
        time.sleep(0.05)
        return super().capture_request(wait)
PY

/source/tools/install
systemd-analyze verify --recursive-errors=no edge-tracker.service
systemd-analyze security --threshold=25 edge-tracker.service | tail -n 1 | grep OK
[ "$(stat -c %U "/proc/$(main_pid)")" = edge-tracker ]
/opt/edge-tracker/current/bin/python -c 'import picamera2, numpy, cv2; print(numpy.__version__, cv2.__version__)'

echo 'misspelt = 1' >/etc/edge-tracker/config.toml
if systemctl restart edge-tracker; then exit 1; fi
[ "$(systemctl show -P ActiveState edge-tracker)" = failed ]

cat /probe/config.toml >/etc/edge-tracker/config.toml
cat /probe/password >/etc/edge-tracker/mqtt_password
rm /etc/edge-tracker/camera_password
edge-tracker check --config /etc/edge-tracker/config.toml
systemctl restart edge-tracker
until_heard health '"fps":[1-9]'
mosquitto_pub -h 127.0.0.1 -p "$(cat /probe/port)" -t edge-tracker/hall/room/set -m 7
until_heard state '"room":7'

printf '[zones.sofa]\npoints = [[0, 0], [1, 0], [1, 1]]\n' >>/etc/edge-tracker/config.toml
systemctl reload edge-tracker
until_heard state sofa

hung=$(main_pid)
kill -STOP "$hung"
until_heard availability offline
until_heard availability online
[ "$(main_pid)" != "$hung" ]

/source/tools/install --camera back
grep '"picamera:1"' /etc/edge-tracker/back/config.toml
systemd-analyze verify --recursive-errors=no edge-tracker@back.service
edge-tracker history --camera back --events | grep started
[ "$(stat -c %a /var/lib/edge-tracker-back)" = 700 ]
back=$(systemctl show -P MainPID edge-tracker@back)

/source/tools/install
systemctl is-active edge-tracker@back
[ "$(systemctl show -P MainPID edge-tracker@back)" != "$back" ]
[ "$(find /opt/edge-tracker -maxdepth 1 -name 'release-*' | wc -l)" = 1 ]
until_heard availability online
until_heard state 'sofa.*"room":7'
[ "$(stat -c %a /var/lib/edge-tracker)" = 700 ]
if journalctl | grep -q s3cret; then exit 1; fi

/source/tools/install --uninstall
/source/tools/install --uninstall
until_heard availability offline
if systemctl is-active edge-tracker@back; then exit 1; fi
[ -e /var/lib/edge-tracker-back/journal.sqlite ]
[ ! -e /opt/edge-tracker ]
[ ! -e /etc/systemd/system/edge-tracker.service ]
grep sofa /etc/edge-tracker/config.toml
grep -a '"room":7' /var/lib/edge-tracker/journal.sqlite >/dev/null
touch /probe/passed
