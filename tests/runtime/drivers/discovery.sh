#!/usr/bin/env bash
# Finding drivers, surviving them, remembering them and ranking them.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/scene.sh"

scene "with no driver there is the built-in device"
expect AnyCL platforms
expect "$SUM_OF_SQUARES" run

scene "bad drivers are skipped, and cost nothing from the second start on"
install_driver crash crash
install_driver exit exit
install_driver absent absent
install_driver empty Empty
echo "$PWD/missing.so" >vendors/missing.icd
echo "not a library" >text.so
echo "$PWD/text.so" >vendors/text.icd
echo libm.so.6 >vendors/foreign.icd
: >vendors/blank.icd
mkfifo vendors/pipe.icd
expect "$SUM_OF_SQUARES" run
install_driver good Good "$NVIDIA|Fast|"
expect "Fast;built-in" devices
for name in crash exit absent empty; do expect_loads $name 1; done

scene "a driver that hangs is skipped, and then remembered"
install_driver hang hang
ANYCL_PROBE=1 ANYCL_LOG=1 expect "*trying the driver*;$SUM_OF_SQUARES" run
ANYCL_PROBE=1 ANYCL_LOG=1 expect "*hung and timed out after 1 s*" platforms
ANYCL_PROBE=1 ANYCL_LOG=1 expect "!(*trying the driver*)" platforms

scene "a failure holds until it expires or the driver changes"
install_driver moody crash
expect AnyCL platforms
printf '%s\n' Moody "$NVIDIA|Awake|" >moody.so.plan
expect AnyCL platforms
touch -d '2 hours ago' cache/drivers/*
expect "Moody;AnyCL" platforms
echo crash >moody.so.plan
touch -d yesterday moody.so
expect AnyCL platforms

scene "a damaged outcome, or no cache at all, only costs a probe"
install_driver crash crash
expect AnyCL platforms
sed -i 's/unusable/platform/' cache/drivers/*
expect AnyCL platforms
ANYCL_CACHE_DIR=none expect AnyCL platforms
ANYCL_CACHE_DIR=$PWD/crash.so/below expect AnyCL platforms
expect_loads crash 4

scene "a driver that is listed twice appears once"
install_driver good Good "$NVIDIA|Fast|"
ln -s good.so link.so
echo "$PWD/link.so" >vendors/link.icd
OCL_ICD_FILENAMES=$PWD/good.so expect "Good;AnyCL" platforms

scene "listings work however they were saved or named"
install_driver good Good "$NVIDIA|Fast|"
rm vendors/good.icd
printf '\xef\xbb\xbf\r\n  %s \r\n' "$PWD/good.so" >vendors/GOOD.ICD
expect "Good;AnyCL" platforms
OCL_ICD_VENDORS=$PWD/vendors/GOOD.ICD expect "Good;AnyCL" platforms
OCL_ICD_VENDORS=$PWD/good.so expect "Good;AnyCL" platforms
{ printf '\xff\xfe' && echo "$PWD/good.so" | iconv -t UTF-16LE; } >vendors/GOOD.ICD
expect "Good;AnyCL" platforms

scene "NVIDIA's library is found without its listing"
install_driver libnvidia-opencl Container "$NVIDIA|Fast|"
ln -s libnvidia-opencl.so libnvidia-opencl.so.1
OCL_ICD_VENDORS='' OPENCL_VENDOR_PATH=$PWD/vendors LD_LIBRARY_PATH=$PWD expect "Container;AnyCL" platforms
rm vendors/*
OCL_ICD_VENDORS='' OPENCL_VENDOR_PATH=$PWD/vendors LD_LIBRARY_PATH=$PWD expect "Container;AnyCL" platforms

scene "platforms come best first, and a device that takes no bundled format is shown only by name"
install_driver a Other "cpu|Maker|Slow|"
install_driver b Strange "gpu|Maker|Unserved|"
expect AnyCL platforms
ANYCL_DEVICE=unserved expect Unserved devices
ANYCL_DEVICE=slow expect Slow devices
expect "$SUM_OF_SQUARES" run
install_driver c Integrated "integrated|NVIDIA|Small|"
install_driver d Discrete "$NVIDIA|Large|"
expect "Large;Small;built-in" devices
KERNELS=none expect "Unserved;Large;Small;built-in;Slow" devices
touch init_data.xml
expect "Large;Small;built-in;Unserved;Slow" devices

scene "a device stays if it runs some programs, or if the application has their source"
install_driver a Other "cpu|Maker|Slow|"
install_driver b Strange "gpu|Maker|Unserved|"
install_driver c CUDA "$NVIDIA|Fast|"
KERNELS=add-cpu expect "built-in;Fast" devices
KERNELS=recorded expect "Fast;built-in;Unserved;Slow" devices
KERNELS=private expect Fast devices
KERNELS=spirv expect "built-in;Unserved;Fast;Slow" devices
KERNELS=add-spirv expect "Fast;built-in" devices
KERNELS=add-spirv expect "CUDA;AnyCL;Other" platforms

scene "a GPU whose driver refuses the image is left out, and is asked once"
install_driver picky Picky "$NVIDIA|Old|refuses"
ANYCL_LOG=1 expect "*trying the registered programs on Old*;$SUM_OF_SQUARES" run
ANYCL_LOG=1 expect "!(*trying the registered*)" platforms
expect AnyCL platforms
ANYCL_CACHE_DIR=none expect built-in choose
ANYCL_DEVICE=gpu expect Old choose
install_driver picky Picky "$NVIDIA|Old|refuses" "$NVIDIA|New|"
expect "New;built-in" devices
expect "New;New" first-contexts
ANYCL_DEVICE=gpu expect New choose

scene "a platform's discrete GPU comes before its integrated one"
install_driver both Both "integrated|NVIDIA|Small|" "$NVIDIA|Large|"
expect "Large;Small;built-in" devices
expect "Large;Large" first-contexts
ANYCL_DEVICE=0 expect Large devices
touch init_data.xml # a job of BOINC's may count in the driver's order
expect "Small;Large;built-in" devices

scene "a driver of cl_khr_icd 2.0 gets a table, which other loaders can use"
install_driver managed Managed "$NVIDIA|Fast|"
expect "Fast;built-in" devices
expect "Fast;Fast" first-contexts
expect "0 -59 0 -59" other-loader

scene "a driver without a GPU is loaded only when it is used"
install_driver other Other "cpu|Maker|Slow|"
KERNELS=none expect "AnyCL;Other" platforms
KERNELS=add-spirv expect "" gpus
expect "$SUM_OF_SQUARES" run
expect_loads other 1
KERNELS=none expect "Slow;Slow" contexts
expect_loads other 2

scene "variables turn drivers and probes off"
install_driver good Good "$NVIDIA|Fast|"
ANYCL_DEVICE=cpu expect "$SUM_OF_SQUARES" run
ANYCL_DEVICE=cpu expect built-in choose
ANYCL_VENDORS=none expect AnyCL platforms
expect_loads good 0
ANYCL_PROBE=off expect "Good;AnyCL" platforms
expect_loads good 1

scene "a program sees only the device that ANYCL_DEVICE names"
install_driver good Good "$NVIDIA|First|" "$NVIDIA|Second|"
ANYCL_DEVICE=gpu expect First devices
ANYCL_DEVICE=1 expect Second devices
ANYCL_DEVICE=2 expect built-in devices
ANYCL_DEVICE=SECO expect "Second;Second" contexts
ANYCL_DEVICE=third expect "error -1001;status 1" devices

scene "a driver may call the API while it is being loaded"
install_driver nested reenter "$NVIDIA|Fast|"
expect "Fast;built-in" devices
