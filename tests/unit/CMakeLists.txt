hone_c_test(search LIBRARIES hone_search)
