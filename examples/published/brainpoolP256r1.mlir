// The set for brainpoolP256r1 in section 3.2 of Dosso, Duquesne, El Mrabet and Gautier,
// "PMNS arithmetic for elliptic curve cryptography". E is X^5 - 5.
#brainpoolP256r1 = #pmns.system<
  p = 76884956397045344220809746629001649093037950200943055203735601445031516197751,
  gamma = 69419170576495936951229257827200835275135500751173168338114307761123131575941,
  E = [-5, 0, 0, 0, 0, 1]>
