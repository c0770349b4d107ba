# Builds the libraries with cargo, and installs them with the header and the files that CMake and pkg-config read.
cmake_minimum_required(VERSION 3.21)
project(glkiln VERSION 0.1.0 LANGUAGES C)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(GLKILN_LIBRARIES "" CACHE PATH "A folder with the libraries, if they are built already")
if(NOT GLKILN_LIBRARIES)
    set(GLKILN_LIBRARIES ${CMAKE_CURRENT_SOURCE_DIR}/../../target/release)
    add_custom_target(cargo ALL COMMAND cargo build --release -p glkiln-c -p glkiln-shaderc
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endif()

set(STATIC ${CMAKE_STATIC_LIBRARY_PREFIX}glkiln_c${CMAKE_STATIC_LIBRARY_SUFFIX})
set(SHARED ${CMAKE_SHARED_LIBRARY_PREFIX}glkiln_c${CMAKE_SHARED_LIBRARY_SUFFIX})
# What Rust's standard library needs of the system.
if(WIN32)
    set(SYSTEM_LIBRARIES ws2_32 userenv ntdll)
    install(FILES ${GLKILN_LIBRARIES}/${SHARED}.lib DESTINATION ${CMAKE_INSTALL_LIBDIR})
else()
    set(SYSTEM_LIBRARIES pthread dl m)
endif()
list(JOIN SYSTEM_LIBRARIES " -l" SYSTEM_FLAGS)
file(RELATIVE_PATH UP_TO_PREFIX /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)

set(PACKAGE ${CMAKE_INSTALL_LIBDIR}/cmake/glkiln)
configure_package_config_file(cmake/glkilnConfig.cmake.in glkilnConfig.cmake INSTALL_DESTINATION ${PACKAGE}
    PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(glkilnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/glkiln.pc.in glkiln.pc @ONLY)

install(FILES ${GLKILN_LIBRARIES}/${STATIC} ${GLKILN_LIBRARIES}/${SHARED} DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES include/glkiln.h TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/glkilnConfig.cmake ${PROJECT_BINARY_DIR}/glkilnConfigVersion.cmake DESTINATION ${PACKAGE})
install(FILES ${PROJECT_BINARY_DIR}/glkiln.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
