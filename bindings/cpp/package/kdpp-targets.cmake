# Defines the targets from kdpp_LIBRARY_DIR and kdpp_INCLUDE_DIR, in a build or an installation.
if(APPLE)
  set(kdpp_SHARED_LIBRARY "${kdpp_LIBRARY_DIR}/libkdpp.dylib")
  set(kdpp_SYSTEM_LIBRARIES m)
else()
  set(kdpp_SHARED_LIBRARY "${kdpp_LIBRARY_DIR}/libkdpp.so")
  set(kdpp_SYSTEM_LIBRARIES util rt pthread m dl)
endif()
set(kdpp_STATIC_LIBRARY "${kdpp_LIBRARY_DIR}/libkdpp.a")

if(NOT TARGET kdpp::headers)
  # The headers alone are all that a plugin needs.
  add_library(kdpp::headers INTERFACE IMPORTED GLOBAL)
  set_target_properties(kdpp::headers PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${kdpp_INCLUDE_DIR}")
  # Asking for C++17 is an error in a project that has only C.
  get_property(kdpp_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if("CXX" IN_LIST kdpp_languages)
    set_target_properties(kdpp::headers PROPERTIES INTERFACE_COMPILE_FEATURES cxx_std_17)
  endif()

  add_library(kdpp::kdpp SHARED IMPORTED GLOBAL)
  set_target_properties(kdpp::kdpp PROPERTIES
    IMPORTED_LOCATION "${kdpp_SHARED_LIBRARY}"
    INTERFACE_LINK_LIBRARIES kdpp::headers)

  add_library(kdpp::static STATIC IMPORTED GLOBAL)
  set_target_properties(kdpp::static PROPERTIES
    IMPORTED_LOCATION "${kdpp_STATIC_LIBRARY}"
    INTERFACE_LINK_LIBRARIES "kdpp::headers;${kdpp_SYSTEM_LIBRARIES}")
endif()
