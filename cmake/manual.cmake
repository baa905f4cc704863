# The manual page and the shells' completion, and the target that rewrites the generated pages of docs/.
set(man_page ${PROJECT_BINARY_DIR}/hone.1)
add_custom_command(OUTPUT ${man_page} COMMAND $<TARGET_FILE:hone> help --man > hone.1
  DEPENDS hone WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMENT "Writing the manual page" VERBATIM)
add_custom_target(hone_man_page ALL DEPENDS ${man_page})
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(scripts ${PROJECT_SOURCE_DIR}/tuning_db/cli/manual/text)
install(FILES ${scripts}/hone.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME hone)
install(FILES ${scripts}/hone.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Under /usr, Debian's zsh looks only in the second of these.
foreach(folder site-functions vendor-completions)
  install(FILES ${scripts}/hone.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} RENAME _hone)
endforeach()

# These two pages are committed, so that they can be read without a build. The test `manual` fails when they are stale.
add_custom_target(hone_reference_pages COMMAND hone help --pages ${PROJECT_SOURCE_DIR}/docs VERBATIM)
