xof 0303txt 0032
template Tag { <11111111-2222-3333-4444-555555555555> STRING text; [...] }
Material Stone #1 { 0.5;0.5;0.5;1.0;; 0; 0;0;0;; 0;0;0;; TextureFilename { "a.png"; } }
Mesh slab { <aaaaaaaa-2222-3333-4444-555555555555>
 5; 0;0;0;, 2;0;0;, 2;0;2;, 1;0;0.5;, 0;0;2;; // a concave face
 2; 5;0,4,3,2,1;, 3;0,1,2;;
 MeshMaterialList { 2; 2; 0,1;; { Stone #1 } Material { 1;0;0;1;; } }
 SkinWeights { "bone"; 2; 0,1; 1.0,0.5; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,0,1;; }
}
Frame root { FrameTransformMatrix { -1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,2,1;; }
 { slab } Frame bone { } Frame { { <aaaaaaaa-2222-3333-4444-555555555555> } PatchMesh p { } }
}
AnimationSet { Animation { { bone } } }
