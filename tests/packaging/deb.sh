#!/usr/bin/env bash
# The .deb's files serve a project. They are unpacked and not installed, which leaves this machine as it was.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"

cp "$packages"/anycl_*.deb .
dpkg-deb --info anycl_*.deb
dpkg-deb --field anycl_*.deb Depends | grep 'clang-22.*libcjson'
apt-get --simulate install ./anycl_*.deb
dpkg-deb --extract anycl_*.deb root
test ! -e root/usr/include/CL
test -f "root$(cat root/etc/OpenCL/vendors/anycl.icd)"

build_project -DCMAKE_PREFIX_PATH="$scratch/root/usr"
expect_output 42 build/scale
