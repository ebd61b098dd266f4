# -DCMAKE_BUILD_TYPE=Sanitize: AddressSanitizer and UndefinedBehaviorSanitizer, in a build that is quick to compile.
set(CMAKE_CXX_FLAGS_SANITIZE "-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer")
