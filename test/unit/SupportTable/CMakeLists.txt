add_test(NAME unit/SupportTable COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.py)
