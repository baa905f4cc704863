# hone_embed(TARGET NAME FILE [NAME FILE...]) builds files into a program, as the array `embedded_files`.
function(hone_embed target)
  set(table "")
  set(contents "")
  set(files "")
  set(number 0)
  while(ARGN)
    list(POP_FRONT ARGN name file)
    math(EXPR number "${number} + 1")
    string(APPEND table "    .quad .Lname${number}, .Lstart${number}, .Lend${number} - .Lstart${number}\n")
    string(APPEND contents
           ".Lname${number}: .asciz \"${name}\"\n.Lstart${number}: .incbin \"${file}\"\n.Lend${number}:\n")
    list(APPEND files "${file}")
  endwhile()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${target}_files.S")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
    .section .data.rel.ro, "aw"
    .globl embedded_files
    .balign 8
embedded_files:
@table@    .quad 0, 0, 0
    .section .rodata
@contents@    .section .note.GNU-stack, "", %progbits
]])
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${files}")
  target_sources(${target} PRIVATE "${source}")
endfunction()
