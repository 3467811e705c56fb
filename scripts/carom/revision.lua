-- The revision of the simulation. Raise it in a release that changes any hash: a recording's hashes are compared only
-- by the revision that made them. Release 0.1.0 was revision 1.
return 2
