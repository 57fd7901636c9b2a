# Runs Cargo, and copies the libraries NAMES to DESTINATION. Only Cargo knows where it puts them,
# since its environment or its configuration may name a target.
execute_process(
    COMMAND "${CARGO}" build --release --locked --target-dir "${TARGET_DIR}" --message-format json-render-diagnostics
    OUTPUT_VARIABLE messages COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "[^\n]*\"staticlib\"[^\n]*\"filenames\"[^\n]*" artifact "${messages}")
string(JSON library GET "${artifact}" filenames 0)
get_filename_component(folder "${library}" DIRECTORY)
file(MAKE_DIRECTORY "${DESTINATION}")
foreach(name IN LISTS NAMES)
    file(COPY_FILE "${folder}/${name}" "${DESTINATION}/${name}" ONLY_IF_DIFFERENT)
endforeach()
