include(GNUInstallDirs)

# The installed program goes on using the libraries of the environment that it was built in.
set_target_properties(warpfield warpfield_cudart PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS warpfield)
install(TARGETS warpfield_cudart LIBRARY DESTINATION lib)
install(FILES "${PROJECT_BINARY_DIR}/warpfield-player.html" DESTINATION share/warpfield OPTIONAL)
install(FILES assets/warpfield.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
install(FILES assets/warpfield.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
install(FILES LICENSE README.md third_party/NOTICES.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/warpfield")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/warpfield")
