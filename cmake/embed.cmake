# A script that writes OUTPUT, a C file with the text of each of the HEADERS as `runtime_NAME`.
set(code "#include \"native/runtime.h\"\n")
foreach(header ${HEADERS})
  get_filename_component(name ${header} NAME_WE)
  file(READ ${header} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND code "const char runtime_${name}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${code}")
