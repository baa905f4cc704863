-- How the names of variants start that a release has had, and whose algorithms have since been replaced.

return { "potrf_[sdcz*]_left_upper", "potrf_[sdcz*]_right_upper", "potrf_[sdcz*]_nested" }
