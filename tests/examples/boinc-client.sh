#!/usr/bin/env bash
# Debian's BOINC client finds the built-in device, and runs the example across a suspend and a restart. It runs in a
# network namespace that has only loopback, with its own networking turned off.
set -euo pipefail
if [ "$1" != --isolated ]; then
    exec unshare --map-root-user --net bash "$0" --isolated "$@"
fi
program=$2
test "$(ip -o link show up | wc -l)" = 0
ip link set lo up

# ./dev unpacks the client there, since installing it would start a system service.
PATH=$ANYCL_BUILD_DIR/unpacked/boinc-client/usr/bin:$PATH
url=http://localhost/collatz/
project=projects/localhost_collatz
client=
scratch=$(mktemp -d)
cd "$scratch"
trap '[ -z "$client" ] || { kill "$client"; wait; }; cat client.log; rm -rf "$scratch"' EXIT

OCL_ICD_VENDORS=$ANYCL_BUILD_DIR/lib/libanycl-icd.so boinc --detect_gpus --dir . >client.log
grep '<platform_vendor>AnyCL' coproc_info.xml

# What a project's server would have sent.
mkdir -p $project
cp "$program" "$ANYCL_SOURCE_DIR/examples/boinc/app_info.xml" $project
echo 1 99999999 >$project/job_in
echo "<account><master_url>$url</master_url><authenticator>none</authenticator></account>" >account_localhost_collatz.xml
echo '<cc_config><options><dont_contact_ref_site>1</dont_contact_ref_site><ncpus>2</ncpus></options></cc_config>' >cc_config.xml
echo '<global_preferences><disk_interval>1</disk_interval><suspend_cpu_usage>0</suspend_cpu_usage>
      <leave_apps_in_memory>1</leave_apps_in_memory></global_preferences>' >global_prefs_override.xml
cat >client_state.xml <<EOF
<client_state>
<project>
    <master_url>$url</master_url>
    <dont_request_more_work/>
</project>
<file>
    <name>job_in</name>
    <nbytes>$(wc -c <$project/job_in)</nbytes>
    <status>1</status>
</file>
<file>
    <name>job_out</name>
    <max_nbytes>1000</max_nbytes>
    <status>0</status>
    <upload_url>${url}upload</upload_url>
</file>
<workunit>
    <name>job</name>
    <app_name>collatz</app_name>
    <version_num>100</version_num>
    <rsc_fpops_est>1e12</rsc_fpops_est>
    <rsc_fpops_bound>1e18</rsc_fpops_bound>
    <rsc_memory_bound>1e8</rsc_memory_bound>
    <rsc_disk_bound>1e8</rsc_disk_bound>
    <file_ref>
        <file_name>job_in</file_name>
        <open_name>in</open_name>
    </file_ref>
</workunit>
<result>
    <name>job_0</name>
    <wu_name>job</wu_name>
    <state>2</state>
    <platform>$(uname -m)-pc-linux-gnu</platform>
    <version_num>100</version_num>
    <plan_class>mt</plan_class>
    <report_deadline>$(($(date +%s) + 86400))</report_deadline>
    <file_ref>
        <file_name>job_out</file_name>
        <open_name>out</open_name>
    </file_ref>
</result>
<user_run_request>1</user_run_request>
<user_network_request>3</user_network_request>
</client_state>
EOF

start_client() {
    boinc --dir . --no_gpus --no_info_fetch --skip_cpu_benchmarks --allow_multiple_clients >>client.log 2>&1 &
    client=$!
}

stop_client() {
    boinccmd --quit
    wait "$client"
    client=
}

wait_until() {
    for _ in $(seq 3000); do
        "$@" 2>/dev/null && return
        sleep 0.2
    done
    echo "it never came true that: $*" >&2
    exit 1
}

task_shows() {
    boinccmd --get_tasks | grep -E "$1" >/dev/null
}

# One thread keeps the job long enough to be interrupted.
sed -i 's/<avg_ncpus>2</<avg_ncpus>1</' $project/app_info.xml
start_client
wait_until test -s slots/0/checkpoint
boinccmd --task $url job_0 suspend
wait_until task_shows 'active_task_state: SUSPENDED'
sleep 3
suspended_at=$(cat slots/0/checkpoint)
sleep 3
test "$(cat slots/0/checkpoint)" = "$suspended_at"

boinccmd --task $url job_0 resume
wait_until grep -qvxF "$suspended_at" slots/0/checkpoint
wait_until task_shows 'fraction done: 0\.0*[1-9]'
stop_client
test ! -s $project/job_out

start_client
wait_until task_shows 'state: uploading'
stop_client
grep "BOINC's job for the CPU" client_state.xml
grep "resuming from" client_state.xml
test "$(cat $project/job_out)" = "63728127 949"
