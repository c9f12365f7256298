// The part of three.js r111 that the viewer uses. Debian's package has no types for the core.
declare namespace THREE {
    const AdditiveBlending: number, DoubleSide: number, UnsignedIntType: number;
    type Uniforms = Record<string, { value: any }>;

    class Vector3 {
        constructor(x?: number, y?: number, z?: number);
        x: number;
        y: number;
        z: number;
        add(other: Vector3): this;
        applyMatrix4(matrix: Matrix4): this;
        applyQuaternion(turn: Quaternion): this;
        copy(other: Vector3): this;
        divideScalar(divisor: number): this;
        fromArray(values: number[]): this;
        length(): number;
        multiplyScalar(factor: number): this;
        round(): this;
        set(x: number, y: number, z: number): this;
        setY(y: number): this;
        sub(other: Vector3): this;
    }
    class Quaternion {
        clone(): Quaternion;
        conjugate(): this;
    }
    class Matrix4 {
        multiplyMatrices(a: Matrix4, b: Matrix4): this;
    }
    class Box3 {
        min: Vector3;
        max: Vector3;
        distanceToPoint(point: Vector3): number;
        expandByScalar(margin: number): this;
    }
    class Frustum {
        intersectsBox(box: Box3): boolean;
        setFromMatrix(matrix: Matrix4): this;
    }

    class BufferAttribute {
        constructor(array: Float32Array, itemSize: number);
        array: Float32Array;
        needsUpdate: boolean;
        updateRange: { offset: number, count: number };
    }
    class InstancedBufferAttribute extends BufferAttribute {}
    class BufferGeometry {
        maxInstancedCount?: number;
        dispose(): void;
        getAttribute(name: string): BufferAttribute;
        setAttribute(name: string, attribute: BufferAttribute): this;
    }
    class InstancedBufferGeometry extends BufferGeometry {}
    class IcosahedronBufferGeometry extends BufferGeometry {
        constructor(radius: number, detail: number);
    }
    class ShaderMaterial {
        constructor(properties: object);
        uniforms: Uniforms;
    }

    class Object3D {
        frustumCulled: boolean;
        layers: { mask: number, set(layer: number): void };
        position: Vector3;
        quaternion: Quaternion;
        renderOrder: number;
        rotation: { y: number, set(x: number, y: number, z: number, order: string): void };
        visible: boolean;
        add(...children: Object3D[]): this;
        lookAt(x: number, y: number, z: number): void;
        remove(child: Object3D): this;
        traverse(visit: (object: Object3D) => void): void;
        updateMatrixWorld(): void;
    }
    class Group extends Object3D {}
    class Scene extends Object3D {}
    class Mesh extends Object3D {
        constructor(geometry: BufferGeometry, material: ShaderMaterial);
        geometry: BufferGeometry;
    }
    class Camera extends Object3D {
        far: number;
        near: number;
        matrixWorldInverse: Matrix4;
        projectionMatrix: Matrix4;
        updateProjectionMatrix(): void;
    }
    class OrthographicCamera extends Camera {}
    class PerspectiveCamera extends Camera {
        aspect: number;
        fov: number;
    }

    class Texture {}
    class DepthTexture extends Texture {
        constructor(width: number, height: number, type: number);
    }
    class WebGLRenderTarget {
        constructor(width: number, height: number, options?: { stencilBuffer: boolean });
        depthTexture: DepthTexture;
        texture: Texture;
        setSize(width: number, height: number): void;
    }
    class WebGLRenderer {
        constructor(options: { canvas: HTMLCanvasElement, antialias: boolean });
        extensions: { get(name: string): unknown };
        clear(): void;
        getContext(): WebGLRenderingContext;
        render(scene: Scene, camera: Camera): void;
        setClearColor(colour: number, alpha: number): void;
        setRenderTarget(target: WebGLRenderTarget | null): void;
        setSize(width: number, height: number, updateStyle: boolean): void;
    }
}
